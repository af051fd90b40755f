"""Streamlit pieces that pages share, and the live view's server side."""
