"""Closed classes of words that make a noun phrase an ordinary one, not a term. Entries are stems, as in keys."""

from mustalah.text.letters import fold


def _words(text: str, endings: tuple[str, ...] = ()) -> frozenset[str]:
    return frozenset(fold(word + ending) for word in text.split() for ending in ("", *endings))


def _adjectives(text: str) -> frozenset[str]:
    return _words(text, ("ة", "ان", "ين", "ون", "تان", "تين", "ات"))


PREPOSITIONS = _words("في من على عن إلى مع ضد")

# Adjectives that point from the moment or the text itself: العام الماضي, الأسباب المذكورة.
DEICTICS = _adjectives("""
    ماضي مقبل قادم حالي جاري سابق لاحق أخير راهن فائت منصرم منقضي آتي تالي مذكور سالف مماثل مقابل متبقي معني مقرر
    مرتقب متوقع منتظر
""") | _words("آخر أخرى آخرين ذات نفس سابقا أسبق حاضر")
ORDINALS = _adjectives("ثاني ثالث رابع خامس سادس سابع ثامن تاسع عاشر حادي واحد") | _words("أول أولى أوائل")
# Adjectives of degree, praise and variety, which describe a thing and don't name a kind of thing.
EVALUATIVES = _adjectives("""
    كبير جديد مهم هام جيد ممتاز رائع جميل مميز متميز بارز واضح ملحوظ هائل ضخم واسع طويل كثير عديد قليل مختلف متنوع
    متعدد معين محدد لازم مطلوب مناسب ممكن متاح قوي صعب سهل طيب حقيقي كامل تام أساسي رئيسي رئيس فريد رائد متزايد
    مستمر بالغ إيجابي سلبي وحيد مثالي فعال كافي ضروري
""") | _words("أكبر أفضل أهم أبرز أكثر أقل كبار")

TIME_UNITS = _words("""
    لحظة لحظات دقيقة دقائق ساعة ساعات يوم أيام ليلة أسبوع أسابيع شهر أشهر شهور عام أعوام سنة سنوات سنين عقد عقود
    قرن قرون موسم مواسم وقت أوقات زمن فترة فترات مدة آونة مرة مرات صباح مساء ظهر ربع نصف يومين أسبوعين شهرين عامين سنتين
""")
CALENDAR = _words("""
    السبت سبت أحد اثنين إثنين ثلاثاء أربعاء خميس يناير فبراير مارس أبريل إبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر
    نوفمبر ديسمبر كانون شباط آذار نيسان أيار حزيران تموز آب أيلول تشرين جانفي فيفري أفريل جوان جويلية أوت
""")
# Nouns that serve as prepositions, connectives and quantifiers at the head of a phrase: في إطار, من جهة, عدد من.
LIGHT_HEADS = _words("""
    إطار ظل ضوء سياق سبيل جانب جهة ناحية صعيد هامش شكل نحو سبب هدف غرض فضل حساب أساس أجل إضافة نسبة
    عدد مزيد جزء نوع أنواع جملة مختلف باقي بقية غالبية أغلبية إجمالي مجموع متوسط
    بداية نهاية مطلع منتصف أواخر أوائل ختام داخل خارج أنحاء مدى مدار عدم غير وجود ضرورة أهمية إمكانية كيفية
    أكبر أفضل أهم أبرز أعلى أدنى أحدث أقوى أشهر أول آخر ثاني ثالث نفس ذات أحد حد حضور قول جدير
""")
# Nouns that take any complement at all, so that the complement is the term: مجال الطاقة, مستوى العالم.
CONTAINERS = _words("مجال مجالات مستوى مستويات حالة حالات عملية حجم قيمة دور طريق صورة موضوع مسألة أمر شيء وجه")
# Forms of address, which stand before a name and are no part of it.
TITLES = _words("سمو معالي سعادة فضيلة جلالة فخامة سيد سيدة دكتور دكتورة أستاذ مهندس بروفيسور شيخ شيخة لواء عميد")
# Words that need a name after them, and those of them that need one before them too.
NAME_LINKS = _words("بن بنت ابن أبو أبي أبا عبد آل دي فان")
PATRONYMICS = _words("بن بنت")
