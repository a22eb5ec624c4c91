# Needs snakemake-executor-plugin-slurm. Add slurm_account and slurm_partition if your cluster asks for them.
executor: slurm
jobs: 100
retries: 1
keep-going: true
latency-wait: 60
