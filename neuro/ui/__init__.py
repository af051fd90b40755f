"""The Streamlit widgets: those that pages share, and a folder for each page."""
