-- A sum of fractions that no row order or thread count can change. Doubles round at each
-- addition, so the terms (each below 2,000 in size) are added as whole multiples of 2^-52.
create macro sum_exactly(term) as
sum((term * 4503599627370496::double)::bigint) / 4503599627370496;

-- A share in percent, without the sign. One that is not quite 0 or 1 is never shown as if it were: 0.996 is >99.
create macro format_percent(share, n_decimals := 0) as
case
    when round(share, 12) > 0 and round(round(100 * share, 10), n_decimals) = 0
        then '<' || printf('%.' || n_decimals || 'f', pow(10, -n_decimals))
    when round(share, 12) < 1 and round(round(100 * share, 10), n_decimals) = 100
        then '>' || printf('%.' || n_decimals || 'f', 100 - pow(10, -n_decimals))
    else printf('%.' || n_decimals || 'f', abs(round(round(100 * share, 10), n_decimals))::double)
end;
