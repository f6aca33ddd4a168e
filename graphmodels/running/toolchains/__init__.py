"""One file for each language, with its `Language` and the function that builds its programs.

C and C++ share a file. jvm.py holds what Java and Kotlin have in common.
"""
