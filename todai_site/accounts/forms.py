from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from todai_site.accounts.guests import guest_with_history
from todai_site.practice.models import Person


class Entering(forms.Form):
    """What signing in and signing up both ask. The browser may be a school's, so neither has "yes" as its default."""

    keep_history = forms.ChoiceField(
        label=_("Someone has practised in this browser as a guest. Is that history yours?"),
        choices=[("yes", _("Yes, add it to my account")), ("no", _("No, leave it out"))],
        widget=forms.RadioSelect,
    )
    stay = forms.BooleanField(label=_("Keep me signed in: this device is my own"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["label_suffix"] = ""
        super().__init__(*args, **kwargs)
        self.order_fields([name for name in self.fields if name not in Entering.base_fields])

    def ask_about_history(self, request: HttpRequest) -> None:
        self.guest = guest_with_history(request)
        if not self.guest:
            del self.fields["keep_history"]


class SignInForm(Entering, AuthenticationForm):
    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(request, **kwargs)
        self.ask_about_history(request)


class SignUpForm(Entering, UserCreationForm[User]):
    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ask_about_history(request)
        self.fields["username"].help_text = _("Letters and digits, with no spaces. Other students never see it.")
        self.fields["password1"].help_text = _("At least 8 characters, and not easy to guess.")
        self.fields["password2"].help_text = ""


class RankingForm(forms.ModelForm[Person]):
    class Meta:
        model = Person
        fields = ("nickname", "ranked")
        labels = {"nickname": _("Nickname"), "ranked": _("Show me on the ranking under this nickname")}  # noqa: RUF012

    def clean_nickname(self) -> str:
        nickname = " ".join(self.cleaned_data["nickname"].split())
        if not nickname.isprintable():
            raise forms.ValidationError(_("A nickname cannot hold invisible characters."))
        if nickname and Person.objects.filter(nickname__iexact=nickname).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("Someone else has this nickname."))
        return nickname

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("ranked") and self.cleaned_data.get("nickname") == "":
            self.add_error("nickname", _("Choose a nickname to appear on the ranking."))


class DeleteAccountForm(forms.Form):
    password = forms.CharField(
        label=_("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(label_suffix="", **kwargs)
        self.request = request

    def clean_password(self) -> None:
        # Through `authenticate`, so that guesses are throttled here as on the sign-in page.
        name, password = self.request.user.get_username(), self.cleaned_data["password"]
        if not authenticate(self.request, username=name, password=password):
            raise forms.ValidationError(_("That is not your password."))
