"""A whole analysis of the simulated example, in notebook cells."""

# %% [markdown]
# # Consensus modules in Python
#
# Run this file with `python docs/example.py`, or cell by cell in Jupyter or VS Code.
# It writes into `example-results` in the working directory.

# %%
from pathlib import Path

import cegn_dash as cegn

out = Path("example-results")

# %% [markdown]
# The example is a simulated study of three sets. For your own data, write
# `cegn.read_study({"Female": "female.csv", "Male": "male.csv"}, samples="traits.csv")`.

# %%
study = cegn.example_study()
print(cegn.sample_quality(study).head())

# %% [markdown]
# Scan the powers. With a `cache_dir`, later calls reuse every step whose inputs are the same.

# %%
cache = out / "cache"
scan = cegn.scan_powers(study, cache_dir=cache)
print(scan.reason)

# %% [markdown]
# Find the modules that all sets share.

# %%
result = cegn.run(study, power=scan.power, gene_sets=cegn.example_gene_sets(), cache_dir=cache)
print(result)
print(result.modules["color"].value_counts())

# %% [markdown]
# Which relationships between modules differ between the sets? Which modules follow a trait?

# %%
print(result.networks.density)
print(result.networks.differences.head(3))
print(result.traits.query("set == 'consensus' and fdr < 0.01"))

# %% [markdown]
# Look inside one module: its hubs, its terms and its strongest edges.

# %%
print(result.membership.hubs.query("set == 'consensus' and color == 'blue'").head())
print(result.enrichment.modules.query("color == 'blue'")[["term", "overlap", "fdr"]].head(3))
nodes, edges = cegn.module_graph(result, "blue", genes=20, edges=40)
print(edges.head(3))

# %% [markdown]
# Another cut builds no network again. See where the genes went.

# %%
coarser = cegn.run(study, power=scan.power, merge_cut_height=0.6, cache_dir=cache)
print(cegn.compare(result, coarser).query("overlap > 0"))

# %% [markdown]
# Figures are Plotly's. A notebook draws one that ends a cell; elsewhere, call its `show()`.

# %%
tree = cegn.pl.gene_tree(result, traits=["weight"])
heatmap = cegn.pl.module_heatmap(result, module="blue", set_name="Treated")

# %% [markdown]
# Keep the result. The dashboard imports this file too.

# %%
result.save(out / "example.cegn.zip", overwrite=True)
print(cegn.load(out / "example.cegn.zip"))

# %% [markdown]
# Write the tables, the report and a script that finds the same modules in R.

# %%
cegn.write(result, out, "report", "r")
print(cegn.methods_text(result))
