-- Student's t, which DuckDB lacks. Tests hold it within 1e-6 of SciPy, for df from 1 and tails down to 1e-6.
-- In w = sqrt(df ln(1 + t^2 / df)), t's density is nearly a normal curve whatever df is. A short
-- fixed sum therefore gives the area of its tail, and four of Newton's steps find the w that has the target area.

-- The density at w, up to a constant factor.
create macro compute_t_density(w, df) as w * sqrt(exp(-w * w) * (1 + 1 / tanh(w * w / (2 * df))));

-- The area beyond w: the trapezoid rule in s, at the points w + exp(s - exp(-s)), with s in steps of 1/8.
create macro compute_t_tail_area(w, df) as
list_sum(list_transform(
    list_transform(range(-27, 18), lambda i: {
        'distance': exp(i / 8 - exp(-i / 8)),
        'width': exp(i / 8 - exp(-i / 8)) * (1 + exp(-i / 8)) / 8
    }),
    lambda strip: strip.width * compute_t_density(w + strip.distance, df)
));

-- One of Newton's steps on the logarithm of the area. The one-item list evaluates the area only once.
create macro take_newton_step(w, df, target_area) as
list_transform(
    [compute_t_tail_area(w, df)], lambda area: w + ln(area / target_area) * area / compute_t_density(w, df)
)[1];

-- The w that has `target_area` beyond it. The list holds that area once for each step.
create macro solve_t_tail(initial_w, df, target_area) as
list_reduce(repeat([target_area], 4), lambda w, step_area: take_newton_step(w, df, step_area), initial_w);  -- noqa: PRS

-- The t that has the share `tail` beyond it: compute_t_quantile(0.025, 9) is 2.262. Half of the whole area is beyond 0.
create macro compute_t_quantile(tail, df) as
list_transform(
    [solve_t_tail(sqrt(-2 * ln(2 * tail)), df, 2 * tail * compute_t_tail_area(0, df))],
    lambda w: sqrt(2 * df * sinh(w * w / (2 * df)) * exp(w * w / (2 * df)))
)[1];
