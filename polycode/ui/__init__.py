"""The app: Streamlit controls, and the stage that runs in the browser."""
