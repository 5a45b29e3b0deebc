"""python -m tests.benchmarks [NAME...] runs benchmarks beside their peers and prints the ratios."""

import sys
from pathlib import Path

import lazy_loader

from tests.benchmarks.harness import TimingComparison

BENCHMARK_NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
get_module, _, _ = lazy_loader.attach(
    "tests.benchmarks", submodules=[f"bench_{name}" for name in BENCHMARK_NAMES]
)

mismatches = []
for name in sys.argv[1:] or BENCHMARK_NAMES:
    if name not in BENCHMARK_NAMES:
        sys.exit(f"There is no benchmark {name!r}. Choose from: {', '.join(BENCHMARK_NAMES)}")
    print(f"\n## {name}\n\n| Work | Peer | Ours | Theirs | Ratio | Target | Quality |\n" + "|---" * 7 + "|")
    for result in get_module(f"bench_{name}").run_benchmarks():
        print(result.format_row(), flush=True)
        if isinstance(result, TimingComparison) and result.agrees is not None and not result.agrees:
            mismatches.append(f"{result.workload} ({result.reference})")
if mismatches:
    sys.exit(f"Results differ from the peer's: {'; '.join(mismatches)}")
