"""A list of actions, each with a player's rating of it."""

from kernels.compiler.jit import Record, inline


@inline
def add_rating(rated: Record, action: int, rating: float) -> None:
    rated.actions[rated.count], rated.ratings[rated.count] = action, rating
    rated.count += 1


@inline
def best_rated(rated: Record) -> int:
    """The index of the first of the best."""
    best, best_rating = 0, rated.ratings[0]
    for index in range(1, rated.count):
        best = index if rated.ratings[index] > best_rating else best
        best_rating = max(best_rating, rated.ratings[index])
    return best


@inline
def keep_best(rated: Record, count: int) -> None:
    """Keep only this many, the best first. Equals stay in their order."""
    for index in range(1, rated.count):
        action, rating, place = rated.actions[index], rated.ratings[index], index
        while place and rated.ratings[place - 1] < rating:
            rated.actions[place] = rated.actions[place - 1]
            rated.ratings[place] = rated.ratings[place - 1]
            place -= 1
        rated.actions[place], rated.ratings[place] = action, rating
    rated.count = min(rated.count, count)
