"""Run these with `sh test.sh`."""
