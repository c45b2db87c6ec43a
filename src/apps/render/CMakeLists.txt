# The shaded picture, private to the two apps.
