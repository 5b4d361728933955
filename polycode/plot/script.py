"""Plotly's own script, for a page that draws figures without Streamlit's help."""

from plotly.offline import get_plotlyjs


def plotly_module() -> str:
    """As a module, because Streamlit's charts put another release into `window.Plotly`."""
    return f"const module = {{ exports: {{}} }};\n{get_plotlyjs()}\nexport default module.exports;"
