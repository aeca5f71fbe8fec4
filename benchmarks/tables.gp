# Draws the output of `accuracy --tables`, sorted by ratio:
#   gnuplot -c benchmarks/tables.gp tables.tsv > catboost.png
set terminal pngcairo size 800,640 noenhanced
set datafile separator tab
set title 'Error of bpnn over that of CatBoost, both with their defaults'
set xlabel 'ratio of test errors (below 1, bpnn is better)'
set xrange [0:1.2]
set yrange [] reverse
set offsets 0, 0, 0.7, 0.7
set ytics nomirror scale 0
set style fill solid
unset key
set arrow from 1, graph 0 to 1, graph 1 nohead front
rows = "< tail -n +2 '" . ARG1 . "' | LC_ALL=C sort -g -k 2"
plot rows using 2:0:(0):2:($0 - 0.35):($0 + 0.35):($2 < 1 ? 0x4477aa : 0xcc6677):ytic(1) \
       with boxxyerror linecolor rgb variable, \
     rows using (1.1):0:(sprintf('%.2f', $2)) with labels left
