"""The log files, the installed libraries with their licences, and the details for a bug report."""
