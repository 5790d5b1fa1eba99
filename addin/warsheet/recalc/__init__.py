"""Evaluating workbooks, alone and in batches."""
