# The viewer.
