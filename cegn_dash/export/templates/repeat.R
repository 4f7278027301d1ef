{% macro logical(value) %}{{ "TRUE" if value else "FALSE" }}{% endmacro %}
{% set several = powers | length > 1 %}
{% set pam = "pamStage = %s, pamRespectsDendro = %s" % (logical(options.pam != "off"), logical(options.pam == "branch")) %}
# Finds the modules with R's WGCNA from the matrices beside this file, and compares them with
# those that cegn-dash {{ version }} found:  Rscript repeat.R
# In an R session, make this folder the working directory first.
#
# set1.csv, set2.csv, ... hold the prepared values, genes in rows; sets.csv names them.

{% if lacking %}
message("R's WGCNA has no {{ lacking }}, so this analysis cannot be repeated with it.")
{% else %}
suppressMessages(library(WGCNA))
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
if (length(script) == 1) setwd(dirname(gsub("~+~", " ", script, fixed = TRUE)))

powers <- c({{ powers | join(", ") }})
type <- "{{ options.network_type | replace("-", " ") }}"
minimum <- {{ options.min_module_size }}
height <- {{ "NULL" if options.cut_height == "auto" and options.cut != "static" else height }}
share <- {{ options.consensus_quantile }}
mergeHeight <- {{ options.merge_cut_height }}

sets <- lapply(seq_along(powers), function(s) {
  table <- read.csv(sprintf("set%d.csv", s), encoding = "UTF-8", row.names = NULL)
  list(data = unname(t(data.matrix(table[-1]))))
})
genes <- ncol(sets[[1]]$data)

{% if blockwise %}
  {% if several %}
found <- blockwiseConsensusModules(sets,
  networkCalibration = "{{ "none" if calibration == "none" else "single quantile" }}",
  sampleForCalibration = {{ logical(calibration == "r-sampled") }}, consensusQuantile = share,
  saveIndividualTOMs = FALSE, useDiskCache = FALSE,
  {% else %}
found <- blockwiseModules(sets[[1]]$data, reassignThreshold = 0,
  {% endif %}
  maxBlockSize = genes + 1, networkType = type, power = powers, TOMType = "unsigned",
  detectCutHeight = height, deepSplit = {{ options.deep_split }}, minModuleSize = minimum,
  {{ pam }},
  minKMEtoStay = 0.2, mergeCutHeight = mergeHeight, numericLabels = TRUE, verbose = 0)
modules <- as.vector(found$colors)
{% else %}
message("These settings need WGCNA's steps one by one, rather than its blockwise functions.")
  {% if options.hard_threshold %}
message("A hard threshold gives tied overlaps, which may join in another order: a few genes can differ.")
  {% endif %}
correlate <- function(x, y = NULL) {
  {% if options.correlation == "bicor" %}
  bicor(x, y, use = "pairwise.complete.obs", maxPOutliers = 0.1)
  {% elif options.correlation == "spearman" %}
  # With missing values R ranks every pair anew, which can take an hour.
  stats::cor(x, y, use = if (anyNA(x)) "pairwise.complete.obs" else "everything", method = "spearman")
  {% else %}
  cor(x, y, use = "pairwise.complete.obs")
  {% endif %}
}
acrossSets <- function(columns) {{ "rowQuantileC(columns, share)" if several else "columns[, 1]" }}

# One column a set, one row a pair of genes.
overlaps <- sapply(seq_along(sets), function(s) {
  r <- correlate(sets[[s]]$data)
  {% if options.hard_threshold %}
  adjacency <- ({{ "abs(r)" if options.network_type == "unsigned" else "r" }} >= {{ options.hard_threshold }}) + 0
  {% else %}
  adjacency <- adjacency.fromSimilarity(r, type = type, power = powers[s])
  {% endif %}
  as.vector(as.dist(TOMsimilarity(adjacency, verbose = 0)))
})
  {% if calibration == "full" %}
# The rule of preprocessCore::normalize.quantiles, which cannot start its threads on some systems.
target <- rowMeans(apply(overlaps, 2, sort))
overlaps <- apply(overlaps, 2, function(own) approx(target, xout = rank(own))$y)
  {% elif calibration != "none" %}
    {% if calibration == "r-sampled" %}
set.seed(54321)  # The draw of blockwiseConsensusModules.
drawn <- sample(nrow(overlaps), min(nrow(overlaps), 19999))
levels <- apply(overlaps[drawn, ], 2, quantile, 0.95, type = 8)
    {% else %}
levels <- apply(overlaps, 2, quantile, 0.95, type = 8)
    {% endif %}
overlaps <- sweep(overlaps, 2, log(levels[1]) / log(levels), "^")
  {% endif %}
distance <- structure(1 - acrossSets(overlaps), Size = genes, class = "dist")
tree <- hclust(distance, "average")

  {% if options.cut == "static" %}
modules <- cutreeStatic(tree, height, minimum)
  {% elif options.cut == "tree" %}
modules <- cutreeDynamic(tree, height, minimum, method = "tree", deepSplit = {{ logical(options.deep_split >= 3) }})
  {% else %}
modules <- cutreeDynamic(tree, height, minimum, distM = as.matrix(distance), deepSplit = {{ options.deep_split }},
  {{ pam }}, verbose = 0)
  {% endif %}
modules <- as.vector(modules)

  {% if options.prune %}
# WGCNA prunes only inside its blockwise functions, so their rule is written out here.
for (module in setdiff(unique(modules), 0)) {
  members <- which(modules == module)
  kme <- acrossSets(sapply(sets, function(set) {
    values <- set$data[, members]
    eigengene <- moduleEigengenes(values, rep(1, length(members)))$eigengenes[[1]]
    {{ "abs(correlate(values, eigengene))" if options.network_type == "unsigned" else "correlate(values, eigengene)" }}
  }))
  weak <- kme < 0.2
  dissolved <- sum(kme > 0.5) < minimum / 3 || (any(weak) && sum(!weak) < minimum)
  modules[members[weak | dissolved]] <- 0
}

  {% endif %}
if (length(setdiff(modules, 0)) > 1) {
  modules <- mergeCloseModules(sets, modules, cutHeight = mergeHeight, consensusQuantile = share,
    relabel = TRUE, verbose = 0)$colors
}
{% endif %}

# Modules of equal size may be numbered in another order, so each of R's takes the number of
# the module with which it shares most genes, if that choice is mutual. Grey stays grey.
ours <- read.csv("modules.csv", encoding = "UTF-8")$module
commonest <- function(labels) as.numeric(names(which.max(table(labels))))
renumbered <- modules
for (module in setdiff(modules, 0)) {
  partner <- commonest(ours[modules == module])
  mutual <- partner != 0 && commonest(modules[ours == partner]) == module
  renumbered[modules == module] <- if (mutual) partner else -module
}
cat(sprintf("R found %d modules and cegn-dash %d.\n", length(setdiff(modules, 0)), max(ours)))
cat(sprintf("Differing genes: %d of %d\n", sum(renumbered != ours), genes))
if (any(renumbered != ours)) print(table(R = modules, cegn = ours))
{% endif %}
