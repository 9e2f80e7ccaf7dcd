"""Many genomes, on local processes or on a Dask cluster."""
