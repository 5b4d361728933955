"""The Streamlit app: a shell that every page uses, and a folder for each page."""
