# Adds up the summaries of several runs of weir-gen --prove. Fails if fewer than `least` percent are proved.
/^select, combine and repair rules on integers/ { proved += $8; all += $10 }
/^rules with/ { for (i = 2; i <= NF; i++) if ($i ~ /^(proved|tested|refuted|run|reached)/) sum[$i] += $(i - 1 - ($(i - 1) == "not")) }
END {
  printf "on integers: %d of %d are proved\n", proved, all
  printf "all rules: %d proved, %d tested, %d refuted, %d not run, %d not reached\n", sum["proved,"], sum["tested,"],
    sum["refuted,"], sum["run,"], sum["reached"]
  exit !all || sum["refuted,"] || 100 * proved < least * all
}
