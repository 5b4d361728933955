"""All that knows how Streamlit builds its page or runs its server.

`tests/app/browser/test_host.py` has a test for each thing that is assumed here.
"""
