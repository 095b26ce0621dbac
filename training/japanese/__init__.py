"""Rebuilds the ready Japanese models: python -m training.japanese"""
