"""Closed classes of words that shape phrases, names and terms. Entries are stems, as in keys."""

from mustalah.lexicon.stop_words import NUMBER_WORDS
from mustalah.text.letters import fold


def _words(text: str, endings: tuple[str, ...] = ()) -> frozenset[str]:
    return frozenset(fold(word + ending) for word in text.split() for ending in ("", *endings))


def _adjectives(text: str) -> frozenset[str]:
    return _words(text, ("ة", "ان", "ين", "ون", "تان", "تين", "ات"))


PREPOSITIONS = _words("في من على عن إلى مع ضد")
# These link two phrases too, whatever their tag: الحقن تحت الجلد. لا is the stem of بلا.
PLACING_WORDS = _words("لا بلا دون بدون تحت فوق بين عبر بعد قبل خارج داخل لدى")
# With the word after them, these serve as an adjective: المنظمات غير الحكومية, الأشخاص ذوو الإعاقة.
QUALIFIERS = _words("غير شبه نصف ربع ذات ذو ذي ذوي ذوو ذوات")

# Adjectives that point from the moment or the text itself: العام الماضي, الأسباب المذكورة.
DEICTICS = _adjectives("""
    ماضي مقبل قادم حالي جاري سابق لاحق أخير راهن فائت منصرم منقضي آتي تالي مذكور سالف مماثل مقابل متبقي معني مقرر
    مرتقب متوقع منتظر متتالي
""") | _words("أخرى آخرين أسبق حاضر")
NUMERALS = _adjectives("ثاني ثالث رابع خامس سادس سابع ثامن تاسع عاشر حادي واحد") | _words("أول أولى أوائل آخر صفر")
# Adjectives of degree, praise and variety, which describe a thing and don't name a kind of thing.
EVALUATIVES = _adjectives("""
    كبير جديد مهم هام جيد رائع جميل مميز متميز بارز واضح ملحوظ هائل ضخم واسع طويل كثير عديد قليل مختلف متنوع
    متعدد معين محدد لازم مطلوب مناسب ممكن متاح قوي صعب سهل طيب حقيقي كامل تام رئيسي رئيس فريد رائد متزايد
    مستمر بالغ إيجابي سلبي وحيد مثالي فعال كافي ضروري عالي عظيم جليل قريب بعيد شديد
""") | _words("أكبر أفضل أهم أبرز أكثر أقل")
# Participles that are incomplete without a complement: الخدمات المقدمة (للمرضى).
DEPENDENT_PARTICIPLES = _adjectives("""
    مقدم مشارك مصاب عامل متعلق مرتبط صادر تابع مستخدم موجود وارد ناتج ناجم معروف متخصص مخصص مؤهل
""")
# After a name they say where it is from: برشلونة الإسباني.
NATIONALITIES = _adjectives("""
    أمريكي أميركي بريطاني إنجليزي إنكليزي فرنسي ألماني إيطالي إسباني برتغالي هولندي بلجيكي سويسري روسي أوكراني تركي
    يوناني اسكتلندي برازيلي أرجنتيني مكسيكي كندي صيني ياباني كوري هندي إيراني إسرائيلي مصري سعودي إماراتي قطري كويتي
    بحريني عماني يمني عراقي سوري لبناني أردني فلسطيني سوداني ليبي تونسي جزائري مغربي
""")

TIME_UNITS = _words("""
    لحظة لحظات دقيقة دقائق ساعة ساعات يوم أيام ليلة أسبوع أسابيع شهر أشهر شهور عام أعوام سنة سنوات سنين عقد عقود
    قرن قرون موسم مواسم وقت أوقات زمن فترة فترات مدة آونة مرة مرات صباح مساء ظهر
    فجر ليل يومين أسبوعين شهرين عامين سنتين
""")
CALENDAR = _words("""
    سبت أحد اثنين ثلاثاء أربعاء خميس جمعة
    يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر
    كانون شباط آذار نيسان أيار حزيران تموز آب أيلول تشرين جانفي فيفري أفريل جوان جويلية أوت
""")
# Units of measure and money, which follow a number.
UNITS = _words("""
    متر أمتار كيلومتر كيلومترات كيلوغرام طن أطنان لتر درهم دراهم دولار دولارات يورو ريالات دينار جنيه فلس نقطة نقاط
    نقطتين مئة مائة
""")
# Nouns that serve as prepositions, connectives and quantifiers at the head of a phrase: في إطار, من جهة, عدد من.
LIGHT_HEADS = _words("""
    إطار ظل ضوء سياق سبيل جانب جهة ناحية صعيد هامش شكل صفة نحو سبب هدف غرض فضل أساس أجل إضافة نسبة
    عدد مزيد جزء نوع أنواع جملة مختلف باقي بقية غالبية أغلبية إجمالي مجموع متوسط
    بداية نهاية مطلع منتصف أواخر أوائل ختام داخل خارج أنحاء مدى مدار عدم غير وجود ضرورة أهمية إمكانية كيفية
    أكبر أفضل أهم أبرز أعلى أدنى أحدث أقوى أول آخر ثاني ثالث ذات أحد حضور قول جدير حقيقة
""")
# Nouns that take any complement at all, so that the complement is the term: مجال الطاقة, مستوى العالم.
CONTAINERS = _words("""
    مجال مجالات مستوى مستويات حالة حالات عملية عمليات حجم قيمة دور طرق صورة موضوع مسألة أمر أمور شيء وجه
    أفراد فئات صفوف موقف
""")
# The nouns of support verbs, which say only that the complement happens or changes: تحقيق الفوز, تعزيز التعاون.
SUPPORT_NOUNS = _words("""
    تحقيق إجراء تقديم توفير إتاحة اتخاذ إحراز إعداد تنفيذ إيجاد إعطاء منح وضع أداء استخدام مواصلة متابعة استمرار بدء
    تعزيز دعم زيادة رفع تحسين توسيع تقليص خفض ارتفاع انخفاض تراجع
""")
# With the article and nothing more, these point back at a body or an event that the text has named: إدارة الشركة.
ANAPHORS = _words("""
    شركة مؤسسة هيئة وزارة دائرة إدارة لجنة جمعية مجلس مركز اتحاد نادي فريق تنظيم حركة
    مستشفى معرض مؤتمر مهرجان ملتقى حفل مشروع برنامج منطقة بلاد إمارة
""")
# Nouns that are part of a body's name, which is cut off without them: بنك دبي الإسلامي.
NAME_HEADS = _words("""
    بنك مصرف سوق بورصة مركز جامعة كلية معهد مدرسة مستشفى هيئة مجلس وزارة دائرة مؤسسة جمعية منظمة اتحاد لجنة محكمة حزب
    متحف مسرح مهرجان معرض جائزة بيت دار مجمع
""")
# Forms of address, which stand before a name and are no part of it.
HONORIFICS = _words("سمو معالي سعادة فضيلة جلالة فخامة")
TITLES = _words("سيد سيدة دكتور دكتورة أستاذ مهندس بروفيسور شيخ شيخة لواء عميد")
_NAME_PREFIXES = _words("بن ابن أبو أبي عبد")
# These are no name without the word after them.
NAME_PARTICLES = _NAME_PREFIXES | _words("أبا آل")
# Words that need a name after them.
NAME_LINKS = NAME_PARTICLES | _words("بنت دي فان")
# With one of these before it, a name still names the same thing: مدينة تبريز is تبريز.
DESIGNATORS = _NAME_PREFIXES | _words("""
    مدينة بلدة قرية محافظة ولاية إقليم إمارة جزيرة قطاع دولة جمهورية مملكة سلطنة كوكب حركة تنظيم جماعة حلف منظمة وكالة
    وزارة شركة نادي فريق صحيفة جريدة مجلة قناة موقع تطبيق منصة مرض فيروس شهر رئيس ملك أمير شيخ سيد دكتور سلطان نبي إمام
""")
# A patronymic needs a name before it, and the divine name takes no complement.
NEVER_HEADS = _words("بن بنت الله")
# A letter after one of these says which kind, even if a number follows: فيتامين ب 12.
LETTERED = _words("فيتامين فيتامينات كبد كبدي وبائي")

# Whole words that may start a definition, each with its sort, and that may stand above a list of definitions.
COPULAS = dict.fromkeys(_words("هو هي هم"), "is")
DEFINING_VERBS = {
    **dict.fromkeys(_words("يقصد تقصد نقصد المقصود يراد المراد نعني"), "meant"),
    **dict.fromkeys(_words("يعرف تعرف نعرف تعريف"), "defined"),
    **dict.fromkeys(_words("يعني تعني"), "means"),
    "عباره": "consists",
}
TERM_LABELS = _words("عباره مصطلح كلمه تعبير لفظ لفظه")
DEFINITION_HEADINGS = _words("تعريفات التعريفات تعاريف التعاريف المعاني مصطلحات المصطلحات والمصطلحات بالمصطلحات مسرد")
SECTIONS = _words("مادة فصل باب بند ملحق جدول فقرة خطوة طرف")
EXPLAINING_CLASSES = {
    "label": TERM_LABELS | _words("مفهوم اسم"),
    # What a law's list of definitions calls its terms.
    "labels": _words("كلمات ألفاظ عبارات مصطلحات تعابير"),
    "quantifier": _words("كل أي جميع كافة ما من ذلك تلك"),
    # Nouns with which a definition says what kind of thing its term is.
    "genus": _words("""
        مرض حالة اضطراب التهاب عدوى خلل ورم داء متلازمة نقص زيادة ارتفاع انخفاض فقدان تلف ألم دواء عقار هرمون بروتين
        إنزيم فيروس بكتيريا غدة عضو نسيج خلية مادة مركب عنصر معدن غاز سائل نبات حيوان كائن شجرة عملية إجراء فحص اختبار
        طريقة أسلوب وسيلة تقنية أداة جهاز آلة برنامج نظام بروتوكول معيار لغة شبكة وحدة مقياس مؤشر نسبة كمية مقدار معدل
        قدرة احتمال فرق مجموع مجموعة سلسلة نوع شكل فرع علم فن مذهب نظرية ظاهرة مصطلح عقد اتفاق التزام تعهد حق وثيقة
        ورقة سند صك مبلغ ضريبة شخص جهة منشأة فترة مدة عدم استخدام تحويل نقل
    """),
    # Nouns whose predicate says which thing, and not what it means.
    "role": _words("""
        هدف سبب غرض غاية نتيجة حل مشكلة سؤال أمر شيء مطلوب مهم أهم أصل واقع حقيقة دليل خيار تحدي طرف مسؤول ملاحظة
        تنبيه جواب فصل باب بند
    """),
}

# The classes that the term model has a feature for.
TERM_CLASSES = {
    "preposition": PREPOSITIONS,
    "deictic": DEICTICS,
    "numeral": NUMERALS | NUMBER_WORDS,
    "evaluative": EVALUATIVES,
    "dependent_participle": DEPENDENT_PARTICIPLES,
    "nationality": NATIONALITIES,
    "time_unit": TIME_UNITS,
    "calendar": CALENDAR,
    "unit": UNITS,
    "light_head": LIGHT_HEADS,
    "container": CONTAINERS,
    "support_noun": SUPPORT_NOUNS,
    "anaphor": ANAPHORS,
    "name_head": NAME_HEADS,
    "title": HONORIFICS | TITLES,
    "name_link": NAME_LINKS,
    "designator": DESIGNATORS,
    "never_head": NEVER_HEADS,
}
