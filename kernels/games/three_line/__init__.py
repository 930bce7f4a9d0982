"""Three-Line: a tile game of flipping and swapping on a board of up to 9 x 9."""
