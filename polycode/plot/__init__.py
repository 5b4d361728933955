"""Functions from models and data to Plotly figures, with their planes, colours and markers."""
