from .matlab.matfile import read_matfile as read_matfile
from .matlab.script import is_matlab as is_matlab
from .matlab.script import read_matlab as read_matlab
from .numpy_file import read_numpy_file as read_numpy_file
from .parquet import read_parquet as read_parquet
from .workbook import read_workbook as read_workbook
