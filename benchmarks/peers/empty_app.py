"""The least that a Streamlit chart app can be."""

import plotly.graph_objects as go
import streamlit as st

height = st.slider("Height", 1, 99, 50)
st.plotly_chart(go.Figure(go.Bar(y=[height, 30, 20])))
