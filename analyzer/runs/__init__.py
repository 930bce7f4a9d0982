"""Run folders. docs/scripting.md describes what is in one."""
