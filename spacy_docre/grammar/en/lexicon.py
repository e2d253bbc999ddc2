"""Closed classes of English words."""

from ..tree import word_set

BE = word_set("be am is are was were been being 's 're 'm \u2019s \u2019re \u2019m")
PUNCTUATION_TAGS = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})
FINITE_TAGS = word_set("VBD VBZ VBP MD")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
AUXILIARIES = ("aux", "auxpass")
RELATIVE_PRONOUNS = word_set("who whom which that whose where when")
ALTERNATIVES = word_set("or nor either neither whether")
NEGATIONS = word_set(
    """not n't n\u2019t never no none nobody nothing neither nor nowhere hardly scarcely barely
    rarely seldom few without"""
)
QUANTIFIERS = word_set(
    """no any every each all only few most some anyone anybody anything everyone everybody
    everything someone somebody something nobody nothing none those"""
)
# Adverbs that weaken or limit a statement, wherever they stand.
HEDGES = word_set(
    """allegedly reportedly supposedly purportedly apparently perhaps maybe possibly probably
    presumably likely unlikely arguably seemingly ostensibly hopefully ideally hypothetically
    theoretically potentially conceivably almost nearly falsely wrongly mistakenly incorrectly
    erroneously otherwise formerly sometimes occasionally"""
)
LINKING_ADVERBS = word_set(
    """also then however thus therefore moreover furthermore nevertheless nonetheless meanwhile
    consequently hence instead indeed so too yet additionally"""
)
CONDITIONS = word_set(
    """if unless provided providing assuming supposing suppose whether lest once whenever
    wherever should had were according depending barring"""
)
# A clause after one of these is stated as true, and stands as well alone.
CONTRASTS = word_set("although though whereas while whilst")
# A clause after one of these is true if its main clause is a plain statement.
CIRCUMSTANCES = word_set("because since after when as where until")


def _verb_forms(regular: str, irregular: str = "") -> frozenset[str]:
    forms = set(irregular.split())
    for verb in regular.split():
        stem = verb.removesuffix("e")
        forms |= {verb, f"{verb}s", f"{verb}es", f"{stem}ed", f"{stem}ing"}
        forms |= {f"{verb}{verb[-1]}ed", f"{verb}{verb[-1]}ing"}
        if verb.endswith("y"):
            forms |= {f"{verb[:-1]}ies", f"{verb[:-1]}ied"}
    return frozenset(forms)


REPORTING_VERBS = _verb_forms(
    """say tell state claim report announce add note argue assert allege deny insist suggest
    believe think feel hope fear doubt suspect suppose assume imagine expect estimate predict
    explain write warn admit acknowledge concede confirm declare maintain contend recall reply
    respond ask wonder comment observe remark testify conclude agree complain speculate promise
    dispute refute reject pretend dream wish propose reckon guess indicate caution""",
    "said told thought felt wrote written dreamt",
)
# What holds of part of the object of such a verb need not hold of the rest.
AVERTING_VERBS = _verb_forms(
    """deny refuse fail lack avoid prevent ban forbid prohibit oppose reject stop bar exclude hate
    dislike restrict limit""",
    "forbade forbidden",
)
# As participles they tell what a whole event brought about, not what its subject did.
RESULT_PARTICIPLES = word_set(
    "leading resulting causing making leaving prompting forcing allowing giving bringing meaning"
)
# What is said of the object of such a verb need not be so.
WISHING_VERBS = AVERTING_VERBS | _verb_forms(
    """want need seek look hope wish plan propose require demand request prefer imagine dream
    expect promise intend try attempt consider suggest recommend call ask""",
    "sought",
)
# Their subjects or objects act as a group.
COLLECTIVE_VERBS = _verb_forms(
    """meet marry merge combine share form unite collide agree disagree differ compete connect
    link separate mix compare divorce constitute total distinguish confuse alternate""",
    "met",
)
COLLECTIVE_WORDS = word_set(
    "together jointly respectively between among amongst each other combined versus"
)
ORIGINS = word_set("born founded formed established built created written published released")
STATES = word_set("based located situated headquartered known called named titled owned")
TIME_NOUNS = word_set(
    """january february march april may june july august september october november december monday
    tuesday wednesday thursday friday saturday sunday yesterday today tomorrow morning evening
    night day week month year century"""
)
PREPOSITIONAL_NOUNS = word_set(
    """honor honour respect regard addition front spite terms favor favour behalf place charge
    search response relation order part means way support exchange return memory light view"""
)
# After a preposition they only link sentences: "in addition", "of course".
LINKING_NOUNS = word_set(
    "addition fact course example instance turn contrast result particular short"
)
# "The trouble is that A" states A, which "the claim is that A" does not.
FACT_NOUNS = word_set(
    "fact truth problem trouble difference reason result point advantage disadvantage consequence"
)
TITLES = word_set(
    """president king queen prince princess emperor senator congressman congresswoman governor
    mayor minister chancellor secretary chairman chairwoman director professor ceo founder
    general admiral captain colonel judge bishop pope ambassador coach manager spokesman
    spokeswoman"""
)
