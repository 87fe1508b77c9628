"""Linux plumbing: mounts, processes, pipes and ptrace."""
