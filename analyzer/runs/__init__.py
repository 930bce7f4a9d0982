"""Run folders. docs/formats.md describes what is in one."""
