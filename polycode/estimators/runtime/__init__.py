"""What a fit takes from its process: time, memory, threads, and a place for its warnings."""
