/** For a command that ends before V8's optimising compilers have earned their cost, which is a fifth of a run's. */
export const SHORT_LIVED = ['--max-opt=1', '--liftoff-only'];
