"""Faces: their names, outlines, images and measurements."""
