"""The balance report's numbers: plan -> samples -> tables -> each topic's findings -> a cure.

Nothing here is in words. `displays/balance/` makes those last.
"""
