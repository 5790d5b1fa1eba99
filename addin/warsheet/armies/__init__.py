"""An army: its roster, points, break point and list checks."""
