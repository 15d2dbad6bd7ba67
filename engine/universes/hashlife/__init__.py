"""The infinite plane, advanced by HashLife."""
