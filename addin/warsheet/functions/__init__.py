"""The WG_ catalogue: cell values in, cell values out."""
