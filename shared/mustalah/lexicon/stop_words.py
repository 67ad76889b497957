"""The general stop list: words that are never part of what a text is about.

Entries are stems, so each covers its forms with clitics and the article. Words that fold onto a name or a common noun
(على and علي) or that also make terms (علم النفس, ذوو الإعاقة) are left to the tagger and the ranking.
"""

from mustalah.text.letters import fold

_GRAMMAR = """
    هو هي هم هن هما أنا نحن أنت أنتم هذا هذه هذان هذين هاتان هاتين هؤلاء ذلك ذاك تلك أولئك هنا هناك هنالك
    الذي التي الذين اللذان اللذين اللتان اللتين اللاتي اللواتي ما ماذا لماذا كيف متى أين هل حيث حين حينما عندما بينما
    كلما طالما ريثما إذ إذا لو لولا لكن كي لم لن لا ليس ليست قد سوف ثم أو بل حتى إلا أما إما إنما كما مما بما فيما
    كان كانت يكون تكون في إلى عن مع منذ لدى عند يا أيها أيتها نعم
"""
_PLACING = """
    خلال أثناء عبر نحو حول حوالي زهاء قرابة ضمن دون بدون قبل قبيل بعد عقب إثر فور تجاه إزاء حيال أمام وراء فوق
    تحت بين ضد لدن وفق وفقا طبقا نظرا بناءا رغم جراء طوال طيلة سوى عدا شأن خصوص صدد غضون
"""
_QUANTITY = """
    كل بعض جميع كافة معظم أغلب سائر أي عدة بضع بضعة عديد كثير قليل مزيد أكثر أقل إحدى كلا كلتا مثل
    أخرى آخرون آخرين شتى
"""
_NUMBERS = """
    اثنان اثنين اثنتان اثنتين ثلاث ثلاثة أربع أربعة خمس خمسة ست ستة سبع سبعة ثماني ثمانية تسع
    تسعة عشر عشرة عشرات عشرون عشرين ثلاثون ثلاثين أربعون أربعين خمسون خمسين ستون ستين سبعون سبعين ثمانون ثمانين تسعون
    تسعين مئة مائة مئات ألف آلاف مليون ملايين مليار مليارات
"""
_ADVERBS = """
    أمس غدا الآن آنذاك حينئذ عندئذ وقتئذ يومئذ أيضا كذلك هكذا جدا فقط معا دائما أبدا أحيانا غالبا مؤخرا حاليا سابقا
    لاحقا أخيرا أولا ثانيا ثالثا خصوصا سيما تقريبا تماما ربما لذلك لذا مثلا فضلا بدلا طبعا فعلا حقا إلخ
"""

STOP_WORDS = frozenset(map(fold, f"{_GRAMMAR}{_PLACING}{_QUANTITY}{_NUMBERS}{_ADVERBS}".split()))
NUMBER_WORDS = frozenset(map(fold, _NUMBERS.split()))
# With the article these are ordinary words, which make terms: الصلوات الخمس, البعد الثالث, المثل العليا.
ORDINARY_WITH_ARTICLE = NUMBER_WORDS | frozenset(map(fold, ["بعد", "مثل", "نحو", "أمام", "حول", "شأن", "عدة"]))

# Words that are stop words only as a pair: blessings such as رضي الله عنه, and ordinals such as الحادية عشرة.
_ORDINALS = "حادي ثاني ثالث رابع خامس سادس سابع ثامن تاسع"
FORMULA_STARTS = ("رضي", "صلى", "رحم", *(word + ending for word in _ORDINALS.split() for ending in ("", "ة")))
FORMULA_ENDS = ("الله", "عشر", "عشرة")
