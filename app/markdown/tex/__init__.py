"""TeX as authors write it, with their macros and their chemistry, on its way to MathML."""
