FROM python:3.14-slim

WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt
COPY pyproject.toml README.md LICENSE app.py ./
COPY .streamlit .streamlit
COPY pages pages
COPY stan stan
COPY soccer_model soccer_model
RUN pip install --no-cache-dir --no-deps . && useradd --create-home --uid 10001 viewer

USER 10001
# Mount a folder of your own datasets here to serve them too.
ENV SOCCER_MODEL_HOME=/data STREAMLIT_SERVER_HEADLESS=true STREAMLIT_BROWSER_SERVER_ADDRESS=localhost
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["soccer-model", "serve", "--host", "0.0.0.0", "--port", "8501"]
