"""A graph as a picture for other programs: SVG and Mermaid."""
