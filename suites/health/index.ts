export { workingCustomResources } from './conditions.ts';
export { workingJobs } from './jobs.ts';
export { workingPods } from './pods.ts';
export { workingWorkloads } from './workloads.ts';
