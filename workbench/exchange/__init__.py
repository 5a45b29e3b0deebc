"""Networks in and out of other formats."""
