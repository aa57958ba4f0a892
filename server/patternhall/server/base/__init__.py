"""What every part of the server uses: time, logs, metrics, limits, ids and addresses."""
