"""Words that tables use, whatever the language of the workbook. Patterns match `folded` text or `words`."""

import re

DASHES = frozenset({"-", "--", "---", "–", "—", "−"})
MISSING = frozenset(
    {"na", "n/a", "n.a.", "nan", "<na>", "nat", "null", "none", "#n/a", "#n/d", "#н/д", "n/d", "n.d.", "nd"}
    | {"#null!", "#nulo!", ".", "..", "...", "…", "?", ":"}
    | DASHES
)
YES = frozenset(
    {"1", "yes", "y", "true", "t", "present", "positive", "p", "x", "+", "✓", "✔"}
    | {"sim", "s", "verdadeiro", "v", "presente", "positivo"}
)
NO = frozenset({"0", "no", "n", "false", "f", "absent", "negative", "nao", "falso", "ausente", "negativo"})

_SUM = r"(?:grand |sub-? ?)?tota(?:l|ls|is)(?: geral| general)?|sum|soma|итого|всего"
SUM_STEMS = ("tota", "sum", "soma", "итого", "всего")  # text without any of these needs no pattern
TOTAL = re.compile(rf"\W*(?:{_SUM})\b")
_MAIN = rf"{_SUM}|mean|average|avg|media|median|mediana|desvio.padrao|std|std?\.? ?dev\.?|standard deviation"
MAIN_SUMMARY = re.compile(rf"\W*(?:{_MAIN})\W*")
SUMMARY = re.compile(rf"\W*(?:{_MAIN}|dp|sd|varian(?:ce|cia)|(?:min|max)(?:imum|imo)?|count|contagem)\W*")
REMARK = re.compile(r"(?:#|//) |(?:sources?|fontes?|notes?|notas?|obs\.?) ?:|.+[:=]$")
UNIT = re.compile(r"[(\[].*[)\]]|%|[kcm]?[gml][23]?|t|s|h|min|ha|°[cf]|\w{0,2}[$€£]|usd|eur|brl|years|anos")

# Whole numbers under these headings are labels, whatever their order.
IDENTIFIER = re.compile(
    r"(?:.* )?(?:id|cpf|cnpj|cep|zip|zipcode|postcode|fips|uid)|(?:\w+ )?code|.+ key"
    r"|(?:id|cod|codigo|identifier|identificador|chave)(?: .*)?"
    r"|matricula|nif|(?:tele)?phone|telefone|tel|row ?names?|(?:customer|user|client|student|product)(?:id|key)"
)
# Under these, numbers are labels if they are long, alike in length and never repeat.
KEY = re.compile(r"key|.+ (?:no|nr|num|number|numero|#)|(?:.* )?(?:account|conta|ref|reference|serial|sku|protocolo)")
# Under these, only numbers that count the rows are labels.
COUNTER = re.compile(r"#|n|(?:.* )?(?:no|nr|num|number|numero)|index|indice|idx|obs|observation|observacao|seq|ordem")
# Under these, numbers in the first column are labels if none repeats.
ROW_NUMBER = re.compile(r"key|unnamed 0|row|linha")
ROW_LABEL = re.compile(
    r"(?:.* )?(?:name|nome)s?|nome .*|(?:student|alun[oa]|estudante|point|ponto|item|case|caso|sample|amostra"
    r"|subject|object|objeto|individuo|customer|cliente|product|produto|country|pais|city|cidade|municipio"
    r"|state|estado|region|regiao|company|empresa)"
)
# Whole numbers under these are an earlier clustering, as an export or SPSS heads it.
CLUSTER = re.compile(r"(?:cluster|segment|segmento|qcl)(?: \d+)?")
AXIS = re.compile(r"[a-mo-z]|[xyz]\d")
PERIOD = re.compile(r"years?|anos?|period|periodo|time")
DATE = re.compile(r"(?:.* )?(?:date|timestamp)|(?:date|data|dt)(?: .*)?")

FULL_NAME = re.compile(
    r"(?:full |student (?:s )?)?names?|nomes?(?: completo| d[oa]s? (?:a )?(?:alun[oa]|estudante)s?(?: a)?)?"
)
STUDENT = re.compile(r"(?:student|estudante|discente|pupil)s?|alun[oa]s?(?: a)?")
FIRST_NAME = re.compile(r"first(?: ?name)?|given name|forename|primeiro nome|nome proprio|prenome")
SURNAME = re.compile(r"last(?: ?name)?|surname|family name|sobrenome|apelidos?|ultimo nome")
