"""The live stage, with no Streamlit: its session, run tree, messages and export."""
