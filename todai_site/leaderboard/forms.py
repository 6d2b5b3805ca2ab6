from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from solvers.presets import PRESETS
from todai_site.examfile.files import UTF8, too_large
from todai_site.examfile.limits import UPLOADED
from todai_site.runs.forms import CollectionForm


def contents(upload: UploadedFile) -> tuple[str, bytes]:
    name = upload.name or ""
    if (upload.size or 0) > UPLOADED.size:
        raise too_large(name, UPLOADED.size)
    return name, upload.read()


class SheetForm(CollectionForm):
    file = forms.FileField(label=_("Answer sheet"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}))
    exam = forms.CharField(
        label=_("Exam id"),
        required=False,
        help_text=_("Needed only where the sheet’s blanks could be in several exams."),
    )
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=[(UTF8, "UTF-8"), ("cp932", "Shift_JIS (cp932)"), ("utf-16", "UTF-16"), ("cp1252", "Windows-1252")],
        help_text=_("Of a CSV file. Excel in Japan writes cp932."),
    )
    replace = forms.BooleanField(label=_("Replace earlier answers"), required=False)


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        one = super().clean
        return [one(each, initial) for each in data or [None]]


class SubmissionForm(CollectionForm):
    name = forms.CharField(
        label=_("Name of the system"), max_length=100, help_text=_("Submitting under the same name again replaces it.")
    )
    trained_on = forms.CharField(
        label=_("Trained on"), max_length=300, required=False, help_text=_("Data sets, with commas between them.")
    )
    answers = ManyFilesField(
        label=pgettext_lazy("files to upload", "Answers"), help_text=_("One JSON file, or one for each exam.")
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name in PRESETS:
            raise forms.ValidationError(_("A preset has this name. Choose another."))
        return name

    def clean_trained_on(self) -> list[str]:
        names = self.cleaned_data["trained_on"].replace("、", ",").split(",")
        return [name.strip() for name in names if name.strip()]
