"""What real games say of the people who played them, and of the simulation.

    the sheet -> its totals <------ compare ------> expected totals, at any levels
                                                      = a rehearsal, at levels near the answer
                                                      + a survey's change from there

A survey plays tables of many levels, and smooths them into a formula. A rehearsal plays the sheet's
own line-ups at one set of levels. That corrects the formula, and shows how totals vary by luck.
"""
