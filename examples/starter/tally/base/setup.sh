python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null && exit 0
echo 'This task needs Python 3.9 or later. Install it, and put python3 on the PATH.' >&2
exit 1
