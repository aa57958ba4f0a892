"""What every part of the server uses: time, logs, metrics, ids and addresses."""
